"""A trained model as bytes: MessagePack, with arrays in NumPy's own format. Nothing is pickled."""

import io
import zlib
from typing import Any

import msgspec
import numpy as np

from models_ml.classifiers.crf import CrfModel
from models_ml.classifiers.linear import LinearModel


def pack(model: LinearModel | CrfModel) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(model, enc_hook=_array_as_bytes), 1)


def unpack(packed: bytes) -> LinearModel | CrfModel:
    model: LinearModel | CrfModel = _DECODER.decode(zlib.decompress(packed))
    return model


def _array_as_bytes(array: np.ndarray) -> bytes:
    np.save(file := io.BytesIO(), array, allow_pickle=False)
    return file.getvalue()


def _array_of(kind: type, content: bytes) -> Any:
    return np.load(io.BytesIO(content), allow_pickle=False)


_DECODER = msgspec.msgpack.Decoder(LinearModel | CrfModel, dec_hook=_array_of)
