"""Random expressions as Python text, whose meaning Python itself gives."""

from hypothesis import strategies as st


def numbers(names, depth=3, linear=True):
    leaf = st.one_of(st.sampled_from(names), st.sampled_from(names), st.integers(-6, 9).map(str))
    if depth == 0:
        return leaf
    inner, by = numbers(names, depth - 1, linear), st.sampled_from([2, 3, 4, 6, -2, -3, 1, 300])
    shapes = [
        st.builds("({} {} {})".format, inner, st.sampled_from("+-"), inner),
        st.builds("({} {} {})".format, inner, st.sampled_from(["*", "//", "%"]), by),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), inner, inner),
        st.builds("abs({})".format, inner),
        st.builds("({} if {} else {})".format, inner, conditions(names, depth - 1, linear), inner),
    ]
    if not linear:
        shapes += [
            st.builds("({} {} {})".format, inner, st.sampled_from("*&|^"), inner),
            st.builds("({} {} (2 * {} + 1))".format, inner, st.sampled_from(["//", "%"]), inner),
            st.builds("gcd({}, {})".format, inner, inner),
            st.builds("isqrt(abs({}))".format, inner),
            st.builds("({}).{}()".format, inner, st.sampled_from(["bit_length", "bit_count"])),
            st.builds("({}) ** (abs({}) % 23)".format, inner, leaf).map("({})".format),
        ]
    return st.one_of(leaf, *shapes)


def conditions(names, depth=3, linear=True):
    number = numbers(names, max(depth - 1, 0), linear)
    signs = st.sampled_from(["<", "<=", "==", "!=", ">", ">="])
    listed = st.lists(st.integers(-2, 6), min_size=2, max_size=5).map(tuple)
    shapes = [
        st.builds("{} {} {}".format, number, signs, number),
        st.builds("{} {} {}".format, number, st.sampled_from(["in", "not in"]), listed),
    ]
    if depth:
        inner = conditions(names, depth - 1, linear)
        shapes.append(st.builds("({} {} {})".format, inner, st.sampled_from(["and", "or"]), inner))
        shapes.append(st.builds("(not {})".format, inner))
    return st.one_of(shapes)
