"""The count tables of naive Bayes on categories."""
