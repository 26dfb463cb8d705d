import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from lab.widgets import privacy


def test_a_replaced_download_button_works_until_the_second_sweep():
    files = MediaFileManager(MemoryMediaFileStorage("/media"))
    old = files.add_deferred(lambda: b"old", "text/csv", "one place")
    privacy.drop_downloads(files)
    new = files.add_deferred(lambda: b"new", "text/csv", "one place")
    privacy.drop_downloads(files)
    assert files.execute_deferred(old)
    privacy.drop_downloads(files)
    with pytest.raises(MediaFileStorageError, match="not found"):
        files.execute_deferred(old)
    assert files.execute_deferred(new)
