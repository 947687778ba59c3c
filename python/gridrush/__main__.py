from gridrush.cli import main

main()
