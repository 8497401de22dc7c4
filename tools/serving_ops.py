"""Lists the ops of an export that stock TF Serving may not have.

Usage: python -m tools.serving_ops EXPORT/1

The server links TensorFlow's core ops and tensorflow-text's, and keeps XLA off. The list allows
only ops that are old enough for servers of several years back. Before adding one, find it in
`tf.raw_ops` of TensorFlow 2.12. `NormalizeUTF8` and `CaseFoldUTF8` are left out, because they need
ICU data that some of the server's images lack.
"""

import os
import sys
from pathlib import Path

TEXT_OPS = {
    "_regex_split_ops.so": "RegexSplitWithOffsets",
    "_sentencepiece_tokenizer.so": "SentencepieceOp SentencepieceTokenizeOp "
    "SentencepieceDetokenizeOp SentencepieceIdToStringOp SentencepieceStringToIdOp "
    "SentencepieceVocabSizeOp",
}
"""By the library of tensorflow-text that holds them."""

CORE_OPS = {
    "graph": """Assert Case Const EnsureShape FakeParam Identity IdentityN If NoOp OptionalFromValue
        OptionalGetValue OptionalHasValue OptionalNone PartitionedCall Placeholder
        PlaceholderWithDefault StatefulPartitionedCall StatelessCase StatelessIf StatelessWhile
        StopGradient While""",
    "variables": """AssignVariableOp DisableCopyOnRead MergeV2Checkpoints ReadVariableOp
        ResourceGather ResourceGatherNd RestoreV2 SaveV2 ShardedFilename VarHandleOp
        VarIsInitializedOp VariableShape""",
    "tables": """HashTableV2 InitializeTableV2 LookupTableExportV2 LookupTableFindV2
        LookupTableImportV2 LookupTableSizeV2""",
    "arrays": """Bitcast BroadcastArgs BroadcastTo Cast ConcatV2 DynamicPartition DynamicStitch
        ExpandDims Fill GatherNd GatherV2 InplaceUpdate InvertPermutation ListDiff LowerBound
        MatrixBandPart OneHot OnesLike Pack Pad PadV2 Range Rank Reshape ReverseSequence ReverseV2
        Roll ScatterNd Select SelectV2 Shape ShapeN Size Slice Split SplitV Squeeze StridedSlice
        TensorScatterAdd TensorScatterMax TensorScatterMin TensorScatterSub TensorScatterUpdate Tile
        TopKV2 Transpose Unique UniqueV2 Unpack UpperBound Where ZerosLike""",
    "lists": """EmptyTensorList TensorListConcatV2 TensorListFromTensor TensorListGather
        TensorListGetItem TensorListLength TensorListPopBack TensorListPushBack TensorListReserve
        TensorListResize TensorListSetItem TensorListStack""",
    "ragged": "RaggedGather RaggedRange RaggedTensorToSparse RaggedTensorToTensor SparseToDense",
    "arithmetic": """Abs Add AddN AddV2 BatchMatMulV2 BiasAdd Ceil ClipByValue Cos DivNoNan Einsum
        Elu Erf Erfinv Exp Expm1 Floor FloorDiv FloorMod L2Loss Log Log1p LogSoftmax MatMul Maximum
        Minimum Mul MulNoNan Ndtri Neg Pow RealDiv Reciprocal Relu Round Rsqrt Sigmoid Sign Sin
        Softmax Softplus SparseSoftmaxCrossEntropyWithLogits Sqrt Square SquaredDifference Sub Tanh
        TanhGrad Xlogy""",
    "logic": """BitwiseAnd BitwiseOr BitwiseXor Equal Greater GreaterEqual IsFinite IsInf IsNan
        LeftShift Less LessEqual LogicalAnd LogicalNot LogicalOr NotEqual RightShift""",
    "reductions": """All Any ArgMax ArgMin Bincount Cumprod Cumsum DenseBincount Max Mean Min Prod
        SegmentMax SegmentSum SparseSegmentSumWithNumSegments Sum UnsortedSegmentMax
        UnsortedSegmentMin UnsortedSegmentSum""",
    "strings": """AsString DecodeRaw Fingerprint ReduceJoin RegexFullMatch RegexReplace
        StaticRegexFullMatch StaticRegexReplace StringFormat StringJoin StringLength StringLower
        StringSplit StringSplitV2 StringStrip StringToHashBucketFast StringToHashBucketStrong
        StringToNumber StringUpper Substr UnicodeDecode UnicodeEncode UnicodeTranscode
        UnsortedSegmentJoin""",
    "seeded random": """StatelessMultinomial StatelessRandomGetKeyCounter StatelessRandomNormalV2
        StatelessRandomUniformIntV2 StatelessRandomUniformV2""",
}

LINKED_OPS = frozenset(" ".join([*CORE_OPS.values(), *TEXT_OPS.values()]).split())
_XLA_MARK = "_XlaMustCompile"


def unlinked_ops(export: str | os.PathLike[str]) -> set[str]:
    """The ops of the graph and all its functions that are not in `LINKED_OPS`.

    A function with `jit_compile=True` has ordinary ops, and shows as `_XlaMustCompile`.
    """
    from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

    found: set[str] = set()
    for meta_graph in SavedModel.FromString(
        Path(export, "saved_model.pb").read_bytes()
    ).meta_graphs:
        graph = meta_graph.graph_def
        functions = graph.library.function
        nodes = [*graph.node, *(node for function in functions for node in function.node_def)]
        found |= {node.op for node in nodes} - {function.signature.name for function in functions}
        if any(_XLA_MARK in part.attr and part.attr[_XLA_MARK].b for part in [*nodes, *functions]):
            found.add(_XLA_MARK)
    return found - LINKED_OPS


if __name__ == "__main__":
    sys.exit("\n".join(sorted(unlinked_ops(sys.argv[1]))) or 0)
