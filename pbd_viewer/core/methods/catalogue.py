"""Every method, as features, steps and a grid of settings to search."""

from dataclasses import dataclass
from typing import Any

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.methods.method import Derived, Method, Step

MAIN_METHOD = "wpte-fsvm"


@dataclass(frozen=True)
class Paper:
    topic: str
    repeats: int
    """How often it repeats its folds."""


PAPERS = {
    1: Paper("Wavelet packet entropy and the fuzzy SVM", 10),
    2: Paper("Wavelet entropy, swarm selection and the PNN", 10),
    3: Paper("Probabilistic PCA and random subspaces", 5),
    4: Paper("PCA and kernel SVMs", 1),
    5: Paper("Deep networks against an SVM", 1),
}

_OURS = "pbd_viewer.core.methods"
_SCALE = Step("scale", "sklearn.preprocessing:StandardScaler")
_PNN = Step("classifier", f"{_OURS}.pnn:ProbabilisticNetwork", {"sigma": 0.3})
_NEAREST = Step("classifier", "sklearn.neighbors:KNeighborsClassifier", {"n_neighbors": 1})
_SUBSPACES = Step(
    "classifier",
    "sklearn.ensemble:BaggingClassifier",
    {"estimator": _NEAREST, "n_estimators": 30, "max_features": 7 / 13, "bootstrap": False},
)
_PPCA = Step("reduce", f"{_OURS}.pca:ProbabilisticPCA", {"n_components": 13})
# Outwards from the paper's value, which therefore wins a tie.
_ORDERS = (0.8, 0.7, 0.9, 0.6, 1.0, 0.5, 0.4, 0.3, 0.2, 0.1)


def _svm(estimator: str = "KernelSVC", **settings: Any) -> Step:
    return Step("classifier", f"{_OURS}.svm:{estimator}", settings)


def _pca(count: int) -> Step:
    return Step("reduce", f"{_OURS}.pca:PrincipalComponents", {"n_components": count})


def _logistic(**settings: Any) -> Step:
    return Step("classifier", "sklearn.linear_model:LogisticRegression", {"max_iter": 1000, **settings})


def _grid(**values: tuple[Any, ...]) -> dict[str, tuple[Any, ...]]:
    return {f"classifier__{name}": each for name, each in values.items()}


def _components(after: int) -> Derived:
    return Derived(after, "PC", "Principal component")


def _packet_entropy(tsallis: bool, fuzzy: bool) -> Method:
    entropy, svm = "WPTE" if tsallis else "WPSE", "FSVM" if fuzzy else "SVM"
    orders = {"entropy__q": _ORDERS} if tsallis else {}
    return Method(
        f"{entropy}-{svm}".lower(),
        f"{entropy} + {svm}",
        f"16 {'Tsallis' if tsallis else 'Shannon'} entropies of Haar wavelet packets, {'fuzzy ' * fuzzy}SVM",
        1,
        "packet-entropy",
        (
            Step("entropy", f"{_OURS}.selection:EntropyOrder", {"q": 0.8 if tsallis else 1.0}),
            _SCALE,
            _svm("FuzzySVC" if fuzzy else "KernelSVC", C=100, gamma=1 / 16),
        ),
        (
            orders | _grid(kernel=("rbf",), C=(100, 10, 1000), gamma=(1 / 16, 1 / 2)),
            orders | _grid(kernel=("linear",), C=(1, 10), gamma=(None,)),
        ),
    )


def _wavelet_entropy(
    name: str, title: str, how: str, *selection: Step, features: str = "wavelet-entropy"
) -> Method:
    description = f"Shannon entropies of an 8-level db4 transform, {how}, probabilistic neural network"
    grid = (_grid(sigma=(0.3, 0.15, 0.6, 0.08, 1.2)),)
    return Method(name, title, description, 2, features, (_SCALE, *selection, _PNN), grid)


def _selected_entropy(optimiser: str, by: str) -> Method:
    selector = Step("select", f"{_OURS}.selection:SubsetSelector", {"optimiser": optimiser})
    title = f"WE + {optimiser.upper()} + PNN"
    return _wavelet_entropy(f"we-{optimiser}-pnn", title, f"chosen by {by}", selector)


def _filtered(name: str, title: str, how: str, *steps: Step, wavelet: str = "haar", grid: Any = ()) -> Method:
    description = f"Wiener filter, level-3 {wavelet} approximation, 13 components by {how}"
    return Method(name, title, description, 3, f"wiener-{wavelet}", steps, grid, _components(1))


def _pca_svm(kernel: str, title: str, words: str, svm: Step, **grid: tuple[Any, ...]) -> Method:
    return Method(
        f"pca-svm-{kernel}",
        f"PCA + {title} SVM",
        f"Level-3 Haar approximation, 19 principal components, SVM with {words} kernel",
        4,
        "haar-approximation",
        (_SCALE, _pca(19), svm),
        (_grid(**grid),),
        _components(2),
    )


def _network(name: str, title: str, description: str, side: int, estimator: str) -> Method:
    step = Step("classifier", f"pbd_viewer.training.papers.networks:{estimator}")
    derived = Derived(1, "U", "Activation of a hidden unit")
    return Method(name, title, description, 5, f"pixels-{side}", (step,), derived=derived, needs_torch=True)


_ALL = (
    *(_packet_entropy(tsallis, fuzzy) for tsallis in (True, False) for fuzzy in (True, False)),
    Method(
        "dwt-svm",
        "DWT + SVM",
        "The 4,761 coefficients of the level-2 db4 approximation, linear SVM",
        1,
        "db4-approximation",
        (_SCALE, _svm(kernel="linear", C=0.01)),
        (_grid(C=(0.01, 0.001, 0.1)),),
    ),
    Method(
        "dwt-pca-svm",
        "DWT + PCA + SVM",
        "The level-2 db4 approximation, 19 principal components, linear SVM",
        1,
        "db4-approximation",
        (_SCALE, _pca(19), _svm(kernel="linear", C=0.003)),
        (_grid(C=(0.003, 0.0003, 0.03)),),
        _components(2),
    ),
    _selected_entropy("bpso-mt", "a binary swarm with mutation and time-varying acceleration"),
    _selected_entropy("bpso-m", "a binary swarm with mutation"),
    _selected_entropy("bpso-t", "a binary swarm with time-varying acceleration"),
    _selected_entropy("bpso", "a binary swarm"),
    _selected_entropy("ga", "a genetic algorithm"),
    _selected_entropy("rsa", "restarted simulated annealing"),
    _selected_entropy("aco", "an ant colony"),
    _selected_entropy("pso", "a continuous swarm"),
    _wavelet_entropy("we-pnn", "WE + PNN", "all 25"),
    _wavelet_entropy(
        "we-swp-pnn",
        "WE + SWP + PNN",
        "the 3 most telling areas of their spider web",
        Step("select", "sklearn.feature_selection:SelectKBest", {"k": 3}),
        features="spider-web",
    ),
    _filtered("ppca-rse", "PPCA + RSE", "probabilistic PCA, random-subspace KNN ensemble", _PPCA, _SUBSPACES),
    _filtered(
        "ppca-logistic",
        "PPCA + logistic",
        "probabilistic PCA, logistic regression",
        _PPCA,
        _SCALE,
        _logistic(),
    ),
    _filtered(
        "ppca-qda",
        "PPCA + QDA",
        "probabilistic PCA, quadratic discriminant analysis",
        _PPCA,
        Step("classifier", f"{_OURS}.quadratic:QuadraticDiscriminant"),
    ),
    _filtered("ppca-knn", "PPCA + KNN", "probabilistic PCA, nearest neighbour", _PPCA, _NEAREST),
    _filtered(
        "ppca-svm-cubic",
        "PPCA + cubic SVM",
        "probabilistic PCA, cubic SVM",
        _PPCA,
        _SCALE,
        _svm(kernel="poly", degree=3, coef0=1),
        grid=(_grid(C=(1, 10, 0.1)),),
    ),
    _filtered("pca-rse", "PCA + RSE", "plain PCA, random-subspace KNN ensemble", _pca(13), _SUBSPACES),
    *(
        _filtered(
            f"ppca-rse-{wavelet}",
            f"PPCA + RSE ({wavelet})",
            "probabilistic PCA, random-subspace KNN ensemble",
            _PPCA,
            _SUBSPACES,
            wavelet=wavelet,
        )
        for wavelet in ("db2", "coif1", "sym4", "bior1.1")
    ),
    # The components come from 1,024 standardised values, which sets the scale of gamma and of the linear C.
    _pca_svm(
        "rbf", "RBF", "a Gaussian", _svm(C=10, gamma=0.002), C=(10, 100, 1), gamma=(0.002, 0.0005, 0.008)
    ),
    _pca_svm("linear", "linear", "a linear", _svm(kernel="linear", C=0.01), C=(0.01, 0.001, 0.1)),
    *(
        _pca_svm(
            kernel,
            kernel.upper(),
            words,
            _svm(kernel="poly", C=10, gamma=0.002, degree=3, coef0=coef0),
            C=(10, 100, 1),
            degree=(3, 2, 4),
        )
        for kernel, words, coef0 in (
            ("hpol", "a homogeneous polynomial", 0),
            ("ipol", "an inhomogeneous polynomial", 1),
        )
    ),
    _network(
        "dwa-dnn",
        "DWA + DNN",
        "Sparse autoencoder, db2 approximation, deep network",
        128,
        "WaveletAutoencoderNetwork",
    ),
    _network("cnn", "CNN", "Five convolutional layers and a dense one", 64, "ConvolutionalNetwork"),
    Method(
        "db4-svm-rbf",
        "db4 + RBF SVM",
        "The level-2 db4 approximation, SVM with a Gaussian kernel and default settings",
        5,
        "db4-approximation",
        (_SCALE, _svm()),
    ),
    Method(
        "site-adapted",
        "Site-adapted",
        "Logistic regression on the default network's features, fitted to one site's images",
        None,
        "network-embedding",
        (_SCALE, _pca(32), _logistic(alpha=30, class_weight="balanced")),
        (_grid(alpha=(30, 300, 3)),),
        _components(2),
    ),
)

METHODS = {method.name: method for method in _ALL}


def find_method(name: str) -> Method:
    if name == "lesion-map":
        raise PbdError("lesion-map learns from outlines, not from a cohort; to adapt it, train site-adapted")
    if name.lower() not in METHODS:
        raise PbdError(f"{name}: no such method; the methods are {', '.join(METHODS)}")
    return METHODS[name.lower()]
