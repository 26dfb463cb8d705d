"""Tables and steps that several browser tests use."""

from playwright.sync_api import expect

SORTS = b"size,weight,sort\n" + b"".join(
    b"%d,%d,%s\n" % (n % 13, n * n % 31, [b"oak", b"ash", b"elm"][n % 13 // 5]) for n in range(90)
)


def table(target, rows):
    return f"x,z,{target}\n".encode() + b"".join(
        b"%d,%d,%d\n" % (n % 89, n % 7, n % 89 + n % 5) for n in range(rows)
    )


def copy_link(page):
    page.get_by_title("Copy link").click()
    expect(page.locator(".gl-popup [role=status]")).not_to_be_empty()
    return page.locator(".gl-popup input").input_value()
