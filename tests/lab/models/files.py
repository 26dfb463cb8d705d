"""The least that an XGBoost file holds."""

import json


def stump(feature, cut):
    """−1 below the cut, and otherwise 1."""
    return {
        "left_children": [1, -1, -1],
        "right_children": [2, -1, -1],
        "split_indices": [feature, 0, 0],
        "split_conditions": [cut, -1, 1],
        "default_left": [0, 0, 0],
        "loss_changes": [3, 0, 0],
        "base_weights": [0.5, -1, 1],
        "sum_hessian": [4, 1, 3],
    }


def xgboost_file(names, trees):
    """`names` may be a number of columns that have none."""
    width, names = (names, []) if isinstance(names, int) else (len(names), names)
    model = {
        "trees": [each | {"tree_param": {"size_leaf_vector": "1"}} for each in trees],
        "tree_info": [0] * len(trees),
        "gbtree_model_param": {},
    }
    learner = {
        "feature_names": names,
        "gradient_booster": {"name": "gbtree", "model": model},
        "learner_model_param": {"base_score": "5E-1", "num_class": "0", "num_feature": str(width)},
        "objective": {"name": "reg:squarederror"},
    }
    return json.dumps({"learner": learner}).encode()
