for x in list(
    # Keep me.
    (1, 2)
):
    print(x)
