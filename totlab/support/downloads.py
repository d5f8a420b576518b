"""Other people's files, pinned to a commit on GitHub and checked. Nothing is downloaded until `fetch` is called."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .commands import totlab_command
from .files import cache_folder


@dataclass
class GitHubFiles:
    """Some files of a repository, as they were at one commit."""

    name: str
    repository: str
    commit: str
    checksums: dict[str, str]  # SHA-256, by path
    server: str = "https://raw.githubusercontent.com"

    @property
    def variable(self) -> str:
        return f"TOTLAB_{self.name.upper()}_DIR"

    @property
    def remedy(self) -> str:
        clone = f"a clone of github.com/{self.repository} at commit {self.commit[:8]}"
        return f"Run {totlab_command('fetch')}, or set {self.variable} to {clone}."

    def folder(self) -> Path:
        """The copy that the variable names, or else the place in the user's cache folder to which `fetch` downloads."""
        named = os.environ.get(self.variable)
        return Path(named).expanduser().resolve() if named else cache_folder() / f"{self.name}-{self.commit[:8]}"

    def locate(self, name: str) -> Path:
        path = self.folder() / name
        if not path.is_file():
            raise InputError(f"{self.folder()} lacks the file {name}. {self.remedy}")
        return path

    def available(self) -> bool:
        """Are the files here? A named copy that does not hold them is an error, not a no."""
        if os.environ.get(self.variable):
            return all([self.locate(name) for name in self.checksums])
        return all((self.folder() / name).is_file() for name in self.checksums)

    def fetch(self, source: str | None = None) -> Path:
        """Download whatever is missing or damaged, from the authors or a mirror. A named copy is only checked."""
        import pooch

        folder = self.folder()
        if os.environ.get(self.variable):
            for name, checksum in self.checksums.items():
                if not (folder / name).is_file() or pooch.file_hash(str(folder / name)) != checksum:
                    raise InputError(
                        f"In {self.variable}, {folder / name} is missing or is not as it was at commit "
                        f"{self.commit[:8]}. Repair that copy, or unset the variable and run {totlab_command('fetch')}."
                    )
            return folder
        source = source or f"{self.server}/{self.repository}/{self.commit}"
        store = pooch.create(folder, source.rstrip("/") + "/", registry=self.checksums)
        for name in self.checksums:
            try:  # pooch moves a file into place only when it is whole and its checksum is right
                store.fetch(name, downloader=pooch.HTTPDownloader(timeout=30))
            except (OSError, ValueError) as error:
                cause = "its checksum was wrong" if "hash of downloaded" in str(error) else str(error)[:300]
                raise InputError(
                    f"Could not download {name}: {cause}. Finished files are kept. {self.remedy}"
                ) from None
        return folder
