"""A mutated model file is refused in plain words, or else scores without harm."""

import copy
import zlib

import numpy as np
import pytest

import trimwatch
from tests.planted import card_payments
from trimwatch.algorithms import METHODS, InvalidInput
from trimwatch.algorithms.models import encoding
from trimwatch.algorithms.models.model import encode_model, imported
from trimwatch.service.work.example import COLUMNS, example_rows

TABLE = dict(zip(COLUMNS, np.array(example_rows()).T, strict=True))
NAMES = [name for name, method in METHODS.items() if method.assigns]


def record_of(name, table=TABLE, **params):
    method = getattr(trimwatch, name)
    content = encode_model(method.model(method(table, **METHODS[name].example | params), table))
    imported(content)
    return content[:10], encoding._DECODER.decode(zlib.decompress(content[10:]))


def packed(head, record):
    return head + zlib.compress(encoding._ENCODER.encode(record), 1)


def parts(node, path=()):
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node))[-2:]:
            yield (*path, key), node[key]
            yield from parts(node[key], (*path, key))


def changed(record, path, value):
    record = holder = copy.copy(record)
    for key in path[:-1]:
        holder[key] = holder = copy.copy(holder[key])
    holder[path[-1]] = value
    return record


def mutations(value):
    yield None
    if isinstance(value, np.ndarray):
        for axis in range(value.ndim):
            yield from (value.take([], axis), np.concatenate([value, value], axis))
        yield np.flip(value)
        extremes = (np.nan, np.inf, 0, -1) if value.dtype == float else (-9, 9999)
        yield from (np.full_like(value, extreme) for extreme in extremes)
    elif isinstance(value, list):
        yield from ([], value[1:], value * 2)
    elif isinstance(value, int | float):
        yield from (0, -9, 9999, 2**63, np.nan)
    elif isinstance(value, str):
        yield from ("other", b"bytes", [])


def resized(node, size, to):
    """Every dimension of one size changes together, so that shapes still agree."""
    if isinstance(node, dict):
        return {name: resized(part, size, to) for name, part in node.items()}
    if isinstance(node, list):
        return [resized(part, size, to) for part in node]
    if isinstance(node, np.ndarray):
        return np.resize(node, [to if length == size else length for length in node.shape])
    return node


def try_every_mutation(head, record, table):
    arrays = [value for _, value in parts(record) if isinstance(value, np.ndarray)]
    mutants = [
        (path, changed(record, path, mutant))
        for path, value in parts(record)
        for mutant in mutations(value)
    ] + [
        ((size, to), resized(record, size, to))
        for size in {length for array in arrays for length in array.shape if 1 < length < 9}
        for to in (0, size - 1, size + 1)
    ]
    for path, mutant in mutants:
        try:
            model = imported(packed(head, mutant))
        except InvalidInput:
            continue
        try:
            with np.errstate(all="ignore"):
                model.score(table).to_dicts()
        except InvalidInput:
            continue
        except Exception as error:
            pytest.fail(f"{path} was accepted, and scoring raised {error!r}")


@pytest.mark.parametrize("name", NAMES)
def test_no_mutated_file_gets_past_the_checks_to_break_scoring(name):
    rows = {column: np.r_[values[::10], np.nan, values[:1]] for column, values in TABLE.items()}
    rows[COLUMNS[1]][-2] = 1
    try_every_mutation(*record_of(name), rows)


def test_nor_does_a_mutated_model_of_categories_times_and_bursts():
    rows = {name: column[:40] for name, column in card_payments(3000, 1).items()}
    try_every_mutation(*record_of("screen", card_payments(3000), bursts_by=["customer"]), rows)


@pytest.mark.parametrize("name", NAMES)
def test_a_model_is_held_to_its_columns_and_its_indices_to_their_ranges(name):
    head, record = record_of(name)
    fewer = record["features"][1:]
    profile = {
        key: part[1:] for key, part in record["profile"].items() if key in ("edges", "counts")
    }
    wrong = [record | {"features": fewer, "profile": record["profile"] | profile}]
    for path, value in parts(record["model"], ("model",)):
        if isinstance(value, np.ndarray) and value.dtype.kind == "i" and value.size:
            wrong += [changed(record, path, np.full_like(value, index)) for index in (-9, 9999)]
    for mutant in wrong:
        with pytest.raises(InvalidInput, match="damaged"):
            imported(packed(head, mutant))


@pytest.mark.parametrize(
    ("path", "change"),
    [
        (("reference", "levels"), np.flip),
        (("profile", "edges"), np.fliplr),
        (("model", "scaling", "scales"), np.zeros_like),
        (("model", "quadratics", "centers"), lambda centers: centers * np.inf),
        (("model", "quadratics", "whitening"), lambda matrices: matrices.repeat(2, axis=2)),
        (("model", "cutoff"), lambda _: np.nan),
        (("params", "k"), lambda _: -1),
    ],
)
def test_load_refuses_numbers_that_no_fit_gives(tmp_path, path, change):
    head, record = record_of("tclust")
    (tmp_path / "m").write_bytes(
        packed(head, changed(record, path, change(dict(parts(record))[path])))
    )
    with pytest.raises(InvalidInput, match="damaged"):
        trimwatch.load(tmp_path / "m")


def test_a_small_file_may_not_unpack_to_a_vast_one():
    head, record = record_of("mcd")
    with pytest.raises(InvalidInput, match="unpacks to"):
        imported(head + zlib.compress(encoding._ENCODER.encode(record | {"x": bytes(2**25)}), 9))
