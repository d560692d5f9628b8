"""Signs, and smoke away from the crowd."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from probes import GROUND, OpenPage, Replay, colour, find, listed, middle_of, pixel

SIGN = [43, 138, 62]


@pytest.fixture(scope="module")
def tunnel(replay: Replay) -> Path:
    """Zoë walks towards a sign, which comes within her range in frame 3. She is gone from frame 8 to frame 59.

    Far down the tunnel is a bank of smoke, which clears at 3 s. Every fifth frame is drawn.
    """
    rows = [[frame, "Zoë", frame % 60, 0, 1, 0] for frame in [*range(8), *range(60, 67)]]
    rows += [[frame, 600, 0, 3, -1, 0] for frame in range(8)]
    cells = [[time, x, y, 2 * (time == 0 and x > 400)] for time in (0, 3) for x in (300, 500) for y in (-5, 5)]
    files = {
        "t.csv": "id,x,y\nexit,12.5,0\nfar,500,0\nend,560,0\n",
        "s.csv": [["time", "x", "y", "extinction"], *cells],
    }
    return replay(rows, "--range 10 --fov 90 --targets t.csv --smoke s.csv --html-every 5", files)


def test_a_first_sighting_in_a_skipped_frame_is_dated_and_leads_there(open_page: OpenPage, tunnel: Path) -> None:
    page = open_page(tunnel)
    expect(page.locator("#skips")).to_contain_text("1 frame in 5")
    find(page, "zoe")
    assert listed(page, "signs") == ["exit · first seen at 0.30 s", "end · never seen", "far · never seen"]
    assert listed(page, "visits") == ["from frame 0", "to frame 7", "from frame 60", "to frame 66"]
    expect(page.locator("#smoke-note")).to_be_visible()
    page.click("#signs button >> nth=0")
    expect(page.locator("#clock")).to_contain_text("frame 5")
    assert (listed(page, "sees"), listed(page, "signs")[0]) == ([], "exit · in sight · first seen at 0.30 s")
    page.click("#visits button >> nth=3")
    expect(page.locator("#clock")).to_contain_text("frame 62")


def test_signs_stay_and_smoke_changes_while_nobody_is_present(open_page: OpenPage, tunnel: Path) -> None:
    page = open_page(tunnel)
    find(page, "far")
    x, y = pixel(page, (504, 2), centre=(500, 0))
    assert max(colour(page, (x, y))) < 200
    page.fill("#scrub", "2")
    assert "nobody present" in page.inner_text("#clock")
    assert max(colour(page, (x, y))) < 200
    page.fill("#scrub", str(int(page.get_attribute("#scrub", "max")) - 2))
    assert "nobody present" in page.inner_text("#clock")
    assert colour(page, (x, y)) == GROUND
    page.click("#close")
    assert colour(page, middle_of(page, "#map")) == SIGN


def test_signs_are_not_people(open_page: OpenPage, tunnel: Path) -> None:
    page, names = open_page(tunnel), []
    for _ in range(3):
        page.keyboard.press("n")
        names.append(page.inner_text("#name"))
    assert names == ["600", "Zoë", "600"]
    page.fill("#search", "e")
    assert listed(page, "matches") == ["sign: end", "sign: exit", "Zoë"]
    find(page, "exit")
    expect(page.locator("#sees")).to_be_hidden()
    expect(page.locator("#seen-by-count")).to_be_visible()


def test_a_frame_with_that_number_comes_before_a_longer_id(open_page: OpenPage, replay: Replay) -> None:
    page = open_page(replay([[frame, 5000, 0, 0, 1, 0] for frame in range(499, 502)]))
    page.fill("#search", "500")
    assert listed(page, "matches") == ["frame 500", "5000"]
    page.fill("#search", "501")
    assert (listed(page, "matches"), page.inner_text("#match-note")) == (["frame 501"], "")


def test_skipping_frames_neither_jumps_an_empty_stretch_nor_hides_a_visit(open_page: OpenPage, replay: Replay) -> None:
    """Søren sees the exit in his last frame. Someone passes in frames 31 and 32, and neither of those is drawn."""
    rows = [[frame, "Søren", frame, 0, 1, 0] for frame in range(4)]
    rows += [[frame, "other", 0, 5, -1, 0] for frame in (31, 32, *range(90, 99))]
    page = open_page(
        replay(rows, "--range 10 --fov 90 --targets t.csv --html-every 7", {"t.csv": "id,x,y\nexit,12.5,0\n"})
    )
    find(page, "soren")
    expect(page.locator("#sees-count")).to_be_hidden()
    page.click("#signs button")
    expect(page.locator("#clock")).to_have_text("0.00 s · frame 0")
    find(page, "other")
    page.click("#visits button >> nth=0")
    expect(page.locator("#clock")).to_have_text("3.10 s · frame 31 is skipped")


def test_an_empty_stretch_starts_with_the_smoke_of_a_skipped_frame(open_page: OpenPage, replay: Replay) -> None:
    rows = [[frame, "Zoë", 0, 0, 1, 0] for frame in [*range(8), *range(60, 67)]]
    cells = [[time, x, y, 2 * (time == 0 and x > 400)] for time in (0, 0.6) for x in (300, 500) for y in (-5, 5)]
    files = {"t.csv": "id,x,y\nfar,500,0\n", "s.csv": [["time", "x", "y", "extinction"], *cells]}
    page = open_page(replay(rows, "--range 10 --targets t.csv --smoke s.csv --html-every 5", files))
    find(page, "far")
    spot = pixel(page, (504, 2), centre=(500, 0))
    assert max(colour(page, spot)) < 200
    page.fill("#scrub", "2")
    assert ("nobody present" in page.inner_text("#clock"), colour(page, spot)) == (True, GROUND)
