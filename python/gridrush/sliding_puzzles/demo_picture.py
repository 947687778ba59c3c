"""The built-in picture: a sunset over hills, in which no two tiles look alike."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageDraw

SIDE = 512


def demo_picture() -> Image.Image:
    y, x = np.mgrid[0:SIDE, 0:SIDE]
    sky = np.stack([60 + y * 3 // 8 + x // 8, 60 + y // 4, 190 - y // 5 - x // 6], axis=-1)
    picture = Image.fromarray(sky.clip(0, 255).astype(np.uint8))
    draw = ImageDraw.Draw(picture)
    draw.ellipse((290, 110, 450, 270), fill=(255, 222, 120))
    draw.ellipse((50, 40, 120, 110), fill=(245, 245, 255))
    draw.ellipse((72, 32, 136, 96), fill=(96, 76, 160))
    for left, top in ((190, 50), (130, 150), (400, 36)):
        draw.rounded_rectangle((left, top, left + 90, top + 26), 13, fill=(250, 225, 230))
    ridge = [(0, 300), (110, 190), (210, 290), (280, 235), (400, 330), (512, 270)]
    draw.polygon([*ridge, (512, 512), (0, 512)], fill=(74, 62, 120))
    draw.polygon([(110, 190), (146, 226), (112, 238), (78, 222)], fill=(235, 235, 250))
    draw.ellipse((-220, 330, 330, 720), fill=(44, 130, 96))
    draw.ellipse((200, 380, 720, 700), fill=(96, 172, 84))
    draw.polygon([(250, 512), (262, 420), (290, 400), (320, 512)], fill=(70, 150, 220))
    draw.rectangle((70, 380, 150, 440), fill=(250, 240, 220))
    draw.polygon([(58, 382), (110, 336), (162, 382)], fill=(205, 60, 55))
    draw.rectangle((100, 404, 120, 440), fill=(110, 66, 40))
    draw.rectangle((424, 410, 438, 470), fill=(110, 66, 40))
    draw.polygon([(390, 424), (431, 320), (472, 424)], fill=(20, 84, 60))
    return picture
