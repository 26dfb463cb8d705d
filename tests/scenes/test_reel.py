from lab.stage.reel import Reel


def test_a_value_holds_until_it_is_set_again():
    reel = Reel(x=[1, 2])
    reel.say("a", "", "")
    reel.set(x=[3, 4], late=7)
    reel.say("b", "", "")
    reel.open_here()
    reel.set(late=8)
    reel.say("c", "", "")
    assert reel.each("x").tolist() == [[1, 2], [3, 4], [3, 4]]
    assert reel.each("late").tolist() == [7, 7, 8]
    assert reel.steps[reel.opening].label == "b"
