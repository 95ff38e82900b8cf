from registry.descriptions.values.paths import field_at, overlap, parse_path, path_text, value_at
from registry.descriptions.values.shapes import Field, Many, Text, record_of


def test_a_path_reads_back_as_it_was_written():
    assert parse_path("guest.rooms[0].name") == ("guest", "rooms", 0, "name")
    assert path_text(("guest", "rooms", 0, "name")) == "guest.rooms[0].name"


def test_paths_overlap_when_one_lies_within_the_other():
    assert overlap(("a",), ("a", "b"))
    assert not overlap(("a", "c"), ("a", "b"))


def test_a_name_after_a_list_is_read_from_each_item():
    assert value_at({"rooms": [{"bed": [1, 2]}, {}, {"bed": 3}]}, ("rooms", "bed")) == [1, 2, 3]
    assert value_at({"rooms": []}, ("rooms", 0, "bed")) is None


def test_shapes_are_followed_as_values_are():
    bed = Text()
    shape = record_of(Field(name="rooms", shape=Many(item=record_of(Field(name="bed", shape=bed)))))
    assert field_at(shape, ("rooms", 0, "bed")).shape is bed
    assert field_at(shape, ("rooms", "bed")).shape.item is bed
    assert field_at(shape, ("rooms", "bath")) is None
