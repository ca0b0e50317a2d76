"""WEKA's methods that Galaxy does not have, each with the nearest that it does."""

_BY_NEAREST = {
    "c45": "HoeffdingTree BFTree J48graft NBTree SimpleCart",
    "logistic": "LMT FT SGD SGDText LibLINEAR MultiClassClassifier MultiClassClassifierUpdateable",
    "boosting": "ADTree LADTree",
    "knn": "LWL IB1",
    "svm": "LibSVM RBFNetwork RBFClassifier RBFRegressor",
    "mlp": "Dl4jMlpClassifier",
    "part": "Ridor ConjunctiveRule NNge DTNB",
    "bagging": "RandomCommittee RandomSubSpace RotationForest Dagging",
    "tune": "MultiScheme GridSearch MultiSearch IterativeClassifierOptimizer",
    "min-cost": "MetaCost",
    "threshold": "ThresholdSelector",
    "regression-tree": "RegressionByDiscretization",
    "linear": "LeastMedSq PaceRegression WekaForecaster",
    "dbscan": "OPTICS",
    "kmeans": "XMeans",
    "pca": "IndependentComponents",
    "apriori": "PredictiveApriori Tertius FilteredAssociator",
}
NEAREST = {absent: nearest for nearest, names in _BY_NEAREST.items() for absent in names.split()}
