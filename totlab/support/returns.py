"""`check_returns`: an option for a notebook, which checks functions against their annotations. No lesson uses it."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from inspect import formatannotation
from numbers import Real
from types import UnionType
from typing import Any, get_args, get_origin, is_typeddict

from ..errors import wrong_shape

DECORATOR = "_checking_returns"
ALIKE = {float: Real, int: Real, list: Iterable, tuple: Iterable, Iterator: Iterable, dict: Mapping}


def check_returns() -> None:
    """Make each function that a later cell defines stop, by name, if it returns what its annotation does not allow.

    Otherwise a forgotten `return` fails far away, in a cell that the learner never touched.
    """
    from IPython import get_ipython

    shell = get_ipython()
    if shell and not any(isinstance(transformer, Decorating) for transformer in shell.ast_transformers):
        shell.ast_transformers.append(Decorating())


class Decorating(ast.NodeTransformer):
    """Puts `checking_returns` on each annotated function of a cell."""

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        functions = [node for node in ast.walk(cell) if isinstance(node, ast.FunctionDef) and node.returns]
        for function in functions:
            function.decorator_list.append(ast.copy_location(ast.Name(DECORATOR, ast.Load()), function))
        if functions:
            [statement] = ast.parse(f"from {__name__} import checking_returns as {DECORATOR}").body
            cell.body.insert(0, statement)
        return cell


def classes_in(annotation: Any) -> list[type]:
    """The classes that an annotation allows. If `isinstance` cannot tell, as for Any or a Protocol, it is `object`."""
    if isinstance(annotation, UnionType):
        return [kind for option in get_args(annotation) for kind in classes_in(option)]
    if is_typeddict(annotation):
        return [dict]
    kind = get_origin(annotation) or annotation
    try:
        isinstance(None, kind)
    except TypeError:
        return [object]
    return [kind]


def fits(result: object, annotation: Any) -> bool:
    if annotation is bool:
        return result is not None
    classes = classes_in(annotation)
    if not isinstance(result, str):  # text is no list of letters
        classes = [ALIKE.get(kind, kind) for kind in classes]
    return isinstance(result, tuple(classes))


def checking_returns(function: Callable[..., Any]) -> Callable[..., Any]:
    annotation = function.__annotations__["return"]

    @wraps(function)
    def checked(*arguments: Any, **settings: Any) -> Any:
        __tracebackhide__ = True  # IPython then leaves this frame out of tracebacks
        result = function(*arguments, **settings)
        if fits(result, annotation):
            return result
        wanted = formatannotation(annotation).replace("totlab.tree.", "")
        raise wrong_shape(f"Your function {function.__name__}", result, f"{wanted}, as it says after ->")

    return checked
