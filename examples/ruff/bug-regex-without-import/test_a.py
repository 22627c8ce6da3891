class T:
    def test(self):
        self.assertRegex("a", "b")
