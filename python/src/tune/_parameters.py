"""Parameters, and their values on the way to the server and back."""

from __future__ import annotations

import copy
import enum
import json
import operator
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, SupportsFloat, TypedDict

from ._connection import encode
from ._errors import UsageError

if TYPE_CHECKING:
    from typing import Unpack

# From here on, the server takes a whole number for a label.
_FIRST_INEXACT_INT = 2**53


class _Keys(TypedDict, total=False):
    default: object
    when: str
    context: bool


class _RangeKeys(_Keys, total=False):
    log: bool
    step: SupportsFloat | str
    factor: SupportsFloat


class _ChoiceKeys(_Keys, total=False):
    ordered: bool
    descriptors: str | os.PathLike[str]


class Parameter:
    """What to tune. The keywords of each kind are a parameter's keys in config.yaml."""

    def __init__(self, keys: Mapping[str, object]) -> None:
        if callable(keys.get("when")):
            raise UsageError("""a condition is stored with the study, so write it as text: when='kind == "tree"'""")
        self._keys = dict(keys)

    def __repr__(self) -> str:
        keys = ", ".join(f"{key}={value!r}" for key, value in self._keys.items() if key != "type")
        return f"{type(self).__name__}({keys})"

    def _to_json(self, value: object) -> object:
        return value

    def _from_json(self, value: object) -> object:
        return _copied(value) if isinstance(value, list) else value


class Float(Parameter):
    """A number from min to max. Bounds with a unit, such as "10ms", give values with one."""

    def __init__(self, min: SupportsFloat | str, max: SupportsFloat | str, **keys: Unpack[_RangeKeys]) -> None:
        super().__init__({"type": "float", "min": min, "max": max, **keys})

    def _from_json(self, value: object) -> object:
        return float(value) if isinstance(value, int) else value


class Int(Parameter):
    """A whole number from min to max, both included. Bounds with a unit, such as "64MB", give values with one."""

    def __init__(self, min: SupportsFloat | str, max: SupportsFloat | str, **keys: Unpack[_RangeKeys]) -> None:
        super().__init__({"type": "int", "min": min, "max": max, **keys})


class Bool(Parameter):
    """True or False."""

    def __init__(self, **keys: Unpack[_Keys]) -> None:
        super().__init__({"type": "bool", **keys})


class Choice(Parameter):
    """One of some values, which a trial has as they were given. With descriptors, they may be left out."""

    def __init__(self, values: Iterable[object] | None = None, **keys: Unpack[_ChoiceKeys]) -> None:
        super().__init__({"type": "choice", **keys})
        if isinstance(values, (str, set, frozenset)):
            raise UsageError("the values of a choice need an order that is the same in each run: give a list")
        given = [] if values is None else list(values)
        # Where a string reads as another value does, as "1" and 1 do, strings are stored with their quotes.
        self._quotes = len(_spellings(given)) < len({repr(v) for v in given})
        stored = [self._to_json(value) for value in given]
        self._by_spelling = {_spelling(form): given[i] for i, form in enumerate(stored)}
        if values is not None:
            self._keys["values"] = stored
        if "default" in keys:
            self._keys["default"] = self._to_json(keys["default"])

    def _to_json(self, value: object) -> object:
        return repr(str(value)) if self._quotes and isinstance(value, str) else _stored(value)

    def _from_json(self, value: object) -> object:
        return _copied(self._by_spelling.get(_spelling(value), value))  # a former value stays as it is stored


def _copied(value: object) -> object:
    """Return a value that a trial may change, as by adding a layer to a list, without harm to the next trial."""
    if type(value) is list:
        return [_copied(item) for item in value]
    if type(value) is dict:
        return {key: _copied(item) for key, item in value.items()}
    if type(value) is tuple:
        items = tuple(map(_copied, value))
        return value if all(map(operator.is_, items, value)) else items
    return copy.deepcopy(value) if hasattr(type(value), "tolist") else value  # an array or a tensor


def _stored(value: object) -> object:
    """Return a choice's value as config.yaml would have it: a number, a bool, a text, or a list of these."""
    if value is None:
        return "None"
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, (list, tuple)):
        return [None if item is None else _stored(item) for item in value]
    if isinstance(value, Mapping):
        return encode({str(key): _stored(item) for key, item in value.items()})
    name = getattr(value, "__name__", None)  # of a class or a function
    plain = name if isinstance(name, str) else json.loads(encode(value))
    return str(plain) if isinstance(plain, int) and abs(plain) >= _FIRST_INEXACT_INT else plain


def _spelling(stored: object) -> str:
    """Return the text by which the server tells values apart, whatever type it gives them."""
    return stored if isinstance(stored, str) else encode(stored)


def _spellings(values: Iterable[object]) -> set[str]:
    try:
        return {_spelling(_stored(value)) for value in values}
    except UsageError as error:
        raise UsageError(f"{error}; or let the choice be among names, and look the object up by its name") from None


class Space:
    """A study's parameters. The values of those that are given as plain dicts, or not at all, stay as JSON has them."""

    def __init__(self, parameters: Mapping[str, Parameter | Mapping[str, object]]) -> None:
        for name, given in parameters.items():
            _check_parameter(name, given)
        self.config = {name: p._keys if isinstance(p, Parameter) else p for name, p in parameters.items()}
        self._typed = {name: p for name, p in parameters.items() if isinstance(p, Parameter)}

    def to_json(self, params: Mapping[str, object]) -> dict[str, object]:
        if not hasattr(params, "items"):
            raise UsageError(f"a setting must be a dict of values by name, and is {params!r}")
        return {name: self._typed.get(name, _UNTYPED)._to_json(value) for name, value in params.items()}

    def from_json(self, params: Mapping[str, object]) -> dict[str, Any]:
        return {name: self._typed.get(name, _UNTYPED)._from_json(value) for name, value in params.items()}


def _check_parameter(name: str, given: object) -> None:
    if not isinstance(given, (Parameter, Mapping)):
        kinds = "tune.Float(min, max), tune.Int(min, max), tune.Choice(values) or tune.Bool()"
        raise UsageError(f"the parameter {name} must be {kinds}, and is {given!r}")


_UNTYPED = Parameter({})
