"""The models, each in a folder. Beside them lies what they share: the estimator and the document step."""
