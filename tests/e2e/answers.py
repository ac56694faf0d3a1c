"""Parts of the JSON that commands print."""


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def gap_codes(answer):
    return [gap["code"] for gap in answer["coverage"]["gaps"]]
