"""Fair comparisons: contenders, folds, scores, the check against real libraries, exports."""
