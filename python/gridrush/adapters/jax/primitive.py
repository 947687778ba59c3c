"""The one JAX operation through which every call reaches the core.

It is a primitive, not a plain `ffi_call`, so that a compiled program can keep its game alive.
"""

from __future__ import annotations

import dataclasses
import warnings
from functools import cache, partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import Primitive
from jax.interpreters import batching, mlir
from jax.sharding import NamedSharding, PartitionSpec

from gridrush import _core

_TARGET = "gridrush"


@dataclasses.dataclass(frozen=True, eq=False)
class Operation:
    """A call of one game, with the shape and type of each result for one environment."""

    native: Any
    number: int
    call: Any
    part: Any
    results: tuple[tuple[tuple[int, ...], np.dtype[Any]], ...]

    def __call__(self, *arrays: Any) -> list[jax.Array]:
        """The arrays share their leading axes, which are all but the last of the first."""
        return list(_primitive.bind(*arrays, operation=self))

    def __repr__(self) -> str:
        return " ".join(item.name for item in (self.call, self.part) if item is not None)

    def shapes(self, first: Any) -> list[tuple[tuple[int, ...], np.dtype[Any]]]:
        return [((*first.shape[:-1], *shape), dtype) for shape, dtype in self.results]

    def on_host(self, *arrays: Any) -> list[Any]:
        inputs = [np.asarray(array, order="C") for array in arrays]
        outputs = [np.empty(*form) for form in self.shapes(inputs[0])]
        self.native.run(self.call, self.part, inputs, outputs)
        return outputs


def _eagerly(*arrays: Any, operation: Operation) -> list[jax.Array]:
    return list(map(jnp.asarray, operation.on_host(*arrays)))


def _abstractly(*arrays: Any, operation: Operation) -> list[Any]:
    """The results lie on the devices as the rows do, which `shard_map` needs to know."""
    like = max(arrays, key=lambda x: len(x.vma if hasattr(x, "vma") else x.mat.varying))
    rows = PartitionSpec(*like.sharding.spec[: arrays[0].ndim - 1])
    sharding = NamedSharding(like.sharding.mesh, rows)
    return [like.update(*form, False, sharding=sharding) for form in operation.shapes(arrays[0])]


def _batched(axis: Any, arrays: Any, dims: Any, *, operation: Operation) -> tuple[Any, Any]:
    """The core takes any number of rows, so every `vmap` only adds an axis in front."""
    if all(dim is None for dim in dims):
        return operation(*arrays), [None] * len(operation.results)
    fronted = (
        jnp.broadcast_to(x, (axis.size, *jnp.shape(x))) if dim is None else jnp.moveaxis(x, dim, 0)
        for x, dim in zip(arrays, dims, strict=True)
    )
    return operation(*fronted), [0] * len(operation.results)


def _through_python(context: Any, *operands: Any, operation: Operation) -> Any:
    results = [jax.ShapeDtypeStruct(aval.shape, aval.dtype) for aval in context.avals_out]
    callback = partial(jax.pure_callback, operation.on_host, results)
    return mlir.lower_fun(callback, multiple_results=True)(context, *operands)


def _on_cpu(context: Any, *operands: Any, operation: Operation) -> Any:
    if not has_handler():
        return _through_python(context, *operands, operation=operation)
    context.module_context.add_keepalive(operation)
    in_place = {0: 0} if operation.call == _core.functional.Call.step else {}
    return jax.ffi.ffi_lowering(_TARGET, operand_output_aliases=in_place)(
        context,
        *operands,
        game=np.int64(operation.number),
        call=np.int32(operation.call.value),
        part=np.int32(-1 if operation.part is None else operation.part.value),
    )


@cache
def has_handler() -> bool:
    """Whether XLA calls the core directly on a CPU."""
    problem = "gridrush was built without jaxlib"
    if _core.functional.HANDLER is not None:
        try:
            jax.ffi.register_ffi_target(_TARGET, _core.functional.HANDLER, platform="cpu")
            return True
        except Exception as error:  # Its type differs from one jaxlib to the next.
            problem = f"this jaxlib refuses gridrush's handler ({error})"
    warnings.warn(f"{problem}, so each step goes through Python, which is slow", stacklevel=1)
    return False


_primitive = Primitive("gridrush")
_primitive.multiple_results = True
_primitive.def_impl(_eagerly)
_primitive.def_abstract_eval(_abstractly)
batching.fancy_primitive_batchers[_primitive] = _batched
mlir.register_lowering(_primitive, _through_python)
mlir.register_lowering(_primitive, _on_cpu, platform="cpu")
