"""Which estimator and which treatment of gaps apply, and why the others do not."""

from typing import NamedTuple

from msgspec.structs import replace

from semstudio.analysis.options import Options
from semstudio.errors import ModelError
from semstudio.errors.language import tr

FOR_ORDINAL = ("WLSMV", "ULSMV", "WLS")
FOR_MATRICES = ("ML", "GLS", "ULS", "DWLS")


class Situation(NamedTuple):
    """What the data are like, among the variables of a model."""

    matrix: bool = False
    ordinal: bool = False
    gaps: bool = False


def settled(options: Options, situation: Situation) -> Options:
    """Return the options with "auto" decided. An explicit choice stands, if it can apply at all."""
    estimator, missing = options.estimator, options.missing
    if estimator == "auto":
        design = options.cluster or options.weights
        estimator = "WLSMV" if situation.ordinal else "MLR" if design else "ML"
    if missing == "auto":
        usual = "fiml" if estimator in ("ML", "MLR") else "listwise"
        missing = "pairwise" if situation.ordinal else usual
    return replace(options, estimator=estimator, missing=missing)


def require_possible(options: Options, situation: Situation) -> None:
    """`options` are settled."""
    if reason := against_estimator(options, situation):
        raise ModelError(reason, "bad_estimator")
    if reason := against_missing(options, situation):
        raise ModelError(reason, "bad_missing")
    if options.convention != "lavaan" and (
        options.estimator != "ML" or (situation.gaps and options.missing != "listwise")
    ):
        message = tr(
            "The numbers of Amos and LISREL are given for ML on complete cases only. Follow "
            "lavaan's convention, or choose ML with listwise deletion."
        )
        raise ModelError(message, "bad_convention")


def against_estimator(options: Options, situation: Situation) -> str:
    """Return why the estimator cannot apply, or nothing."""
    name, message = options.estimator, ""
    if situation.matrix and (name not in FOR_MATRICES or situation.ordinal):
        message = tr("{name} needs the cases, and the data are a matrix.")
    elif situation.ordinal and name not in FOR_ORDINAL:
        message = tr("{name} is for continuous variables. Ordinal items take WLSMV.")
    elif not situation.ordinal and name in ("WLSMV", "ULSMV"):
        message = tr("{name} is for ordinal items, and none is marked as ordinal in this model.")
    elif (options.cluster or options.weights) and name != "MLR":
        message = tr(
            "{name} takes no clusters or sampling weights. They need MLR and continuous variables."
        )
    return message.format(name=name)


def against_missing(options: Options, situation: Situation) -> str:
    """Return why the treatment of gaps cannot apply, or nothing."""
    name, message = options.estimator, ""
    if options.auxiliary and (options.missing != "fiml" or name not in ("ML", "MLR")):
        message = tr("Auxiliary variables need FIML, with ML or MLR.")
    elif not situation.gaps:
        return ""
    elif options.missing == "fiml" and name not in ("ML", "MLR"):
        message = tr("FIML goes with ML or MLR, not with {name}.")
    elif options.missing == "pairwise" and not situation.ordinal and name not in FOR_MATRICES:
        message = tr("{name} cannot use pairwise deletion, since it needs whole cases.")
    return message.format(name=name)
