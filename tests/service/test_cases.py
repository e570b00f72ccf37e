"""The memory that grouping rows into cases takes in the API."""

from contextvars import copy_context

import numpy as np
import pyarrow as pa

from trimwatch.service.tables.alerts import cases
from trimwatch.service.tables.uploads import Share, Uploads


def test_cases_count_against_what_all_requests_may_hold():
    rows, uploads = pa.table({"row": np.arange(1000), "score": np.zeros(1000)}), Uploads(2**20)

    def group():
        with Share(uploads):
            found = cases([(rows, rows["row"])])
            assert uploads.held >= found.nbytes

    copy_context().run(group)
    assert uploads.held == 0
