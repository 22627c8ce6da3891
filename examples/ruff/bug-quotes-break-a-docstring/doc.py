def greet():
    ""'one' ' two'
