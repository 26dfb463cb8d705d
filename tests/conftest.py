import gc

from hypothesis import settings

from lab.compare import workers

workers.IDLE = 900  # or they would end between the tests that use them, and import everything again

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or each collection would walk the imports, and four thousand tests
    gc.set_threshold(20_000)
