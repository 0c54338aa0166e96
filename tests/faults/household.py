"""Makes what a user has before a fault: photos, a video, a gallery with visits, remembered folders and a backup."""

import json
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from program import PATIENCE, Program, require
from stores import blobs_in, files_in, gallery_in, indexes_in, query, traces_of

ROOT = Path(__file__).resolve().parents[2]
PORTRAITS = {
    "hopper": ROOT / "tests/data/hopper.jpg",
    "collins": ROOT / "resources/demo/collins.jpg",
    "tanguy": ROOT / "resources/demo/tanguy.jpg",
}
ERASED = "Grace Hopper"
BYSTANDER = "Eileen Collins"
REMEMBERED = {"2023": 240, "2024": 280, "2025": 320}  # and the height of their photos


@dataclass(frozen=True)
class Household:
    home: Path  # to be copied for each fault
    pictures: Path  # shared by all, since an index names its folder
    originals: dict[str, bytes]
    blobs: set[bytes]
    blobs_of_erased: set[bytes]
    blobs_of_bystander: set[bytes]
    traces_of_erased: set[bytes]
    id_of_erased: int
    visits_of_erased: int


def convert(source: Path, target: Path, height: int, *options: str) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-loop", "1", "-i", source, "-vf", f"scale=-2:{height}",
                    *(options or ("-frames", "1", "-q", "3")), target], check=True)


@contextmanager
def camera_showing(photo: Path) -> Iterator[str]:
    """Gives the address of an MJPEG stream on loopback."""
    picture = photo.read_bytes()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=next\r\n\r\n")
                while True:
                    self.wfile.write(b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(picture))
                    self.wfile.write(picture + b"\r\n")
                    time.sleep(0.1)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/live"
        finally:
            server.shutdown()


def watch_until(mien: Program, is_done: Callable[[], object], what: str) -> None:
    """Has her stand at the door, for longer each time, since a visit may be stored only at its end."""
    with camera_showing(PORTRAITS["hopper"]) as address:
        for seconds in (1, 3, 9, 27):
            with mien.start(["watch", f"door={address}"]) as watcher:
                watchdog = threading.Timer(PATIENCE, watcher.kill)
                watchdog.start()
                any(json.loads(line)["event"] == "arrived" for line in watcher.stdout or [])
                time.sleep(seconds)
                watcher.send_signal(signal.SIGINT)
                watcher.communicate()
                watchdog.cancel()
            if is_done():
                return
    require(False, f"mien watch stores no {what}")


def blobs_of_person(home: Path, name: str, portrait: str) -> set[bytes]:
    samples = "SELECT samples.id FROM samples JOIN people ON people.id = person WHERE name = ?1"
    blobs = set(query(gallery_in(home), f"SELECT numbers FROM descriptors WHERE sample IN ({samples}) "
                      f"UNION SELECT jpeg FROM crops WHERE sample IN ({samples})", name))
    for index in indexes_in(home):
        faces = query(index, "SELECT numbers, jpeg FROM faces JOIN thumbnails ON face = faces.id JOIN descriptors "
                      "USING (face) JOIN files USING (picture) WHERE CAST(path AS TEXT) LIKE ?", f"%{portrait}.jpg")
        require(faces, f"an index lacks {name}")
        blobs.update(faces)
    return blobs


def make_pictures(pictures: Path) -> None:
    for folder, height in (REMEMBERED | {"new": 160}).items():
        for name, portrait in PORTRAITS.items():
            convert(portrait, pictures / folder / f"{name}.jpg", height)
    convert(PORTRAITS["hopper"], pictures / "album/hopper.jpg", 160)
    convert(PORTRAITS["collins"], pictures / "album/below/collins.jpg", 160)
    convert(PORTRAITS["hopper"], pictures / "album/clip.mp4", 160, "-frames", "5", "-pix_fmt", "yuv420p")


def make_household(mien: Program, pictures: Path) -> Household:
    make_pictures(pictures)
    originals = files_in(pictures)
    gallery = gallery_in(mien.home)
    (mien.home / "out").mkdir(parents=True)
    mien.succeed("enroll", BYSTANDER, str(PORTRAITS["collins"]))
    mien.succeed("gallery", "export", "out/backup.db")
    (mien.home / "out/holiday.jpg").write_bytes(PORTRAITS["tanguy"].read_bytes())
    mien.succeed("gallery", "keep-visits", "30")
    mien.succeed("gallery", "keep-strangers", "7")

    as_stranger = "SELECT jpeg FROM strangers UNION SELECT numbers FROM stranger_descriptors"
    watch_until(mien, lambda: query(gallery, as_stranger), "stranger")
    erased = set(query(gallery, as_stranger))
    mien.succeed("enroll", ERASED, str(PORTRAITS["hopper"]))
    (person,) = query(gallery, "SELECT id FROM people WHERE name = ?", ERASED)
    watch_until(mien, lambda: count_visits(mien.home, person), "visit")
    erased.update(query(gallery, as_stranger))
    for folder in REMEMBERED:
        mien.succeed("group", "--remember", str(pictures / folder))
    require(len(indexes_in(mien.home)) == len(REMEMBERED), "a folder isn't remembered")

    erased |= blobs_of_person(mien.home, ERASED, "hopper")
    blobs = blobs_in(mien.home)
    others = b"".join(blobs - erased)
    traces = {trace for blob in erased for trace in traces_of(blob) if trace not in others} | {ERASED.encode()}
    for store in [gallery, *indexes_in(mien.home)]:
        content = store.read_bytes()
        require(sum(trace in content for trace in traces) > 1, f"the search wouldn't find {ERASED} in {store.name}")
    return Household(mien.home, pictures, originals, blobs, erased & blobs,
                     blobs_of_person(mien.home, BYSTANDER, "collins"), traces, person, count_visits(mien.home, person))


def count_visits(home: Path, person: int) -> int:
    return len(query(gallery_in(home), "SELECT id FROM visits WHERE person = ?", person))
