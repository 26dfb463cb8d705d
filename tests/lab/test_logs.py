"""No error's words reach the log, whoever logs it."""

import logging

from lab import logs


def test_an_error_is_logged_by_its_types_and_places_alone(caplog, monkeypatch):
    def download(cell):
        try:
            float(cell)
        except ValueError as error:
            raise OSError(f"Callable execution failed: {error}") from error

    monkeypatch.setattr(logging, "_logRecordFactory", logs.Record)
    cell = "Kim's salary"
    try:
        download(cell)
    except OSError:
        logging.getLogger("any").exception("Uncaught")
    assert all(word in caplog.text for word in ("Uncaught", "OSError", "ValueError", "float(cell)"))
    assert cell not in caplog.text
