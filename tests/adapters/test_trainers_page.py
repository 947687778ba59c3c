from manual import TRAINERS, run_page


def test_the_code_blocks_run(tmp_path, monkeypatch):
    run_page(TRAINERS, tmp_path, monkeypatch)
