from lab.models.brought import bring
from tests.lab.models.files import stump, xgboost_file


def test_a_model_with_no_table_names_no_sample_until_one_is_chosen(visit):
    model = bring(xgboost_file(["a"], [stump(0, 3.0)]), "model.json")
    app, _ = visit("model", scene="forest", data="four")
    app.session_state["visit"].open(model)
    del app.query_params["data"]
    table = app.run().sidebar.selectbox[0]
    assert (table.label, table.value) == ("Table", "")
    table.select("tips").run()
    assert "tips" in app.query_params["data"]
    assert "error" not in app.session_state
