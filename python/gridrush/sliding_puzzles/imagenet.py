"""Installs ImageNet's validation pictures in the user's data folder."""

from __future__ import annotations

import gzip
import hashlib
import lzma
import shutil
import tarfile
import zlib
from pathlib import Path, PureWindowsPath
from typing import Any

from gridrush.base.extras import import_extra
from gridrush.base.progress import progress
from gridrush.sliding_puzzles.pictures import IMAGENET, installed_set, is_picture

DATASET = "ILSVRC/imagenet-1k"
REVISION = "49e2ee26f3810fb5a7536bbf732a7b07389a47b5"
SHARDS = [f"data/validation-{index:05}-of-00014.parquet" for index in range(14)]
_PAGE = f"https://huggingface.co/datasets/{DATASET}"


def install(archive: Path | None = None) -> tuple[Path, bool]:
    """Gives the set's folder, and whether this call made it. It appears only when complete."""
    target = installed_set(IMAGENET)
    if target.is_dir():
        return target, False
    work = target.with_name(f".{IMAGENET}-{'archive' if archive else 'download'}")
    pictures = work / "pictures"
    if archive is None:
        _download(work, pictures)
        pictures.rename(target)
        shutil.rmtree(work)
        return target, True
    shutil.rmtree(work, ignore_errors=True)
    try:
        _unpack(archive, pictures)
        pictures.rename(target)
    finally:
        shutil.rmtree(work, ignore_errors=True)
    return target, True


def _store(folder: Path, name: str, content: bytes) -> None:
    # Windows' rules are the stricter: they also see drives and backslashes.
    path = PureWindowsPath(name)
    if path.anchor or any(part == ".." or ":" in part for part in path.parts):
        raise ValueError(f"the picture {name!r} would land outside the set's folder")
    file = folder.joinpath(*path.parts)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)


def _unpack(archive: Path, pictures: Path) -> None:
    try:
        with tarfile.open(archive) as tar, progress(None, "Unpacking", " pictures") as bar:
            for member in tar:
                wanted = member.isfile() and is_picture(PureWindowsPath(member.name).name)
                if wanted and (content := tar.extractfile(member)):
                    _store(pictures, member.name, content.read())
                    bar.update()
            # tarfile takes a file that stops between two members for a whole one.
            tar.fileobj.seek(tar.offset)
            if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise tarfile.ReadError("it is cut short")
            while tar.fileobj.read(1 << 20):  # A compressed stream's checksum comes last.
                pass
    except (tarfile.TarError, EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
        cause = str(error).splitlines()[0]
        raise ValueError(f"{archive} is not a whole tar archive: {cause}") from error
    if not pictures.is_dir():
        raise ValueError(f"{archive} holds no pictures")


def _download(work: Path, pictures: Path) -> None:
    hub = import_extra("huggingface_hub", "data")
    parquet = import_extra("pyarrow.parquet", "data")
    if not hub.get_token():
        raise ValueError(
            f"ImageNet needs a Hugging Face token: accept the terms at {_PAGE}, then run "
            "`hf auth login` or set HF_TOKEN"
        )
    with progress(len(SHARDS), "ImageNet", " files") as bar:
        for shard in SHARDS:
            unpacked = work / f"{Path(shard).stem}.done"
            if not unpacked.exists():
                file = _fetch(shard, work)
                with parquet.ParquetFile(file) as table:
                    for batch in table.iter_batches(256, columns=["image"]):
                        for image in batch.column("image").to_pylist():
                            _store(pictures, image["path"], image["bytes"])
                unpacked.touch()
                file.unlink()
            bar.update()


def _fetch(shard: str, work: Path) -> Path:
    """The hub's client trusts the copies that it keeps, so each is checked against its SHA-256."""
    import huggingface_hub as hub

    source: dict[str, Any] = {"repo_type": "dataset", "revision": REVISION}
    try:
        expected = hub.get_hf_file_metadata(hub.hf_hub_url(DATASET, shard, **source)).etag
        for again in (False, True):
            file = hub.hf_hub_download(
                DATASET, shard, local_dir=work, force_download=again, **source
            )
            if _sha256(Path(file)) == expected:
                return Path(file)
    except Exception as error:  # The client's network errors have no common base.
        fallback = f"cannot download {shard}; run the command again to resume. {error}"
        raise OSError(_refusal(error) or fallback) from error
    raise OSError(f"{shard} arrived damaged; run the command again to resume")


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _refusal(error: BaseException | None) -> str | None:
    """Why the hub refused. Its client may report that as the cause of a connection error."""
    from huggingface_hub.errors import GatedRepoError, HfHubHTTPError

    if not isinstance(error, HfHubHTTPError):
        return _refusal(error.__cause__) if error else None
    if error.response.status_code == 401:
        return "Hugging Face refused the token: run `hf auth login` or set HF_TOKEN"
    if isinstance(error, GatedRepoError):
        return f"this Hugging Face account has not accepted ImageNet's terms at {_PAGE}"
    if error.response.status_code == 403:
        return (
            "this Hugging Face token lacks the permission to read gated repositories: grant it at "
            "https://huggingface.co/settings/tokens"
        )
    return None
