"""CatBoost knows a category only by a hash of its name: half of the first version of CityHash64."""

K0, K1, K2, K3 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F, 0xC949D7C7509E6557
ALL = 2**64 - 1


def code_of(word: str) -> int:
    """As the file has it: 32 bits with a sign."""
    text = word.encode(errors="replace")
    by_length = _short if len(text) <= 16 else _medium if len(text) <= 64 else _long
    return (by_length(text) + 2**31) % 2**32 - 2**31


def _at(text: bytes, place: int, size: int = 8) -> int:
    return int.from_bytes(text[place:][:size], "little")


def _turn(value: int, bits: int) -> int:
    value &= ALL
    return (value >> bits | value << (64 - bits)) & ALL


def _mix(value: int) -> int:
    value &= ALL
    return value ^ value >> 47


def _pair(low: int, high: int) -> int:
    factor = 0x9DDFEA08EB382D69
    return _mix((high ^ _mix((low ^ high) * factor)) * factor) * factor & ALL


def _short(text: bytes) -> int:
    size = len(text)
    if size > 8:
        return _pair(_at(text, 0), _turn(_at(text, -8) + size, size)) ^ _at(text, -8)
    if size >= 4:
        return _pair(size + (_at(text, 0, 4) << 3), _at(text, -4, 4))
    if size:
        return _mix((text[0] + (text[size // 2] << 8)) * K2 ^ (size + (text[-1] << 2)) * K3) * K2
    return K2


def _medium(text: bytes) -> int:
    if len(text) <= 32:
        a, b, c, d = _at(text, 0) * K1, _at(text, 8), _at(text, -8) * K2, _at(text, -16) * K0
        return _pair(_turn(a - b, 43) + _turn(c, 30) + d, a + _turn(b ^ K3, 20) - c + len(text))

    def half(a: int, z: int, second: int, third: int) -> tuple[int, int]:
        whole = a + second + third
        return whole + z, _turn(a + z, 52) + _turn(whole, 31) + _turn(a, 37) + _turn(a + second, 7)

    start = _at(text, 0) + (len(text) + _at(text, -16)) * K0
    v = half(start, _at(text, 24), _at(text, 8), _at(text, 16))
    w = half(_at(text, 16) + _at(text, -32), _at(text, -8), _at(text, -24), _at(text, -16))
    return _mix(_mix((v[0] + w[1]) * K2 + (w[0] + v[1]) * K0) * K0 + v[1]) * K2


def _seeded(block: bytes, a: int, b: int) -> tuple[int, int]:
    first, last = a + _at(block, 0), _at(block, 24)
    whole = first + _at(block, 8) + _at(block, 16)
    return (whole + last) & ALL, (_turn(b + first + last, 21) + _turn(whole, 44) + first) & ALL


def _long(text: bytes) -> int:
    x, y, z = _at(text, 0), _at(text, -16) ^ K1, _at(text, -56) ^ K0
    v, w = _seeded(text[-64:], len(text), y), _seeded(text[-32:], len(text) * K1, K0)
    z += _mix(v[1]) * K1
    x, y = _turn(z + x, 39) * K1, _turn(y, 33) * K1
    for start in range(0, (len(text) - 1) // 64 * 64, 64):
        block = text[start : start + 64]
        x = _turn(x + y + v[0] + _at(block, 16), 37) * K1 ^ w[1]
        y = _turn(y + v[1] + _at(block, 48), 42) * K1 ^ v[0]
        z = _turn(z ^ w[0], 33)
        v, w = _seeded(block, v[1] * K1, x + w[0]), _seeded(block[32:], z + w[1], y)
        x, z = z, x
    return _pair(_pair(v[0], w[0]) + _mix(y) * K1 + z, _pair(v[1], w[1]) + x)
