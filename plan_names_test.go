package main

import "testing"

func TestDefinedNames(t *testing.T) {
	for line, want := range map[string]string{
		"def parse(text):": "parse", "    async def run(self):": "run", "  def self.find(id)": "self.find",
		"class Cart(Base):": "Cart", "func (c *Cart) Add(n int) {": "Add", "type ID int": "ID",
		"pub(crate) fn load<T>(x: T) {": "load", "impl<T> Stack<T> {": "Stack", "#define MAX 3": "MAX",
		"export const limit = 3": "limit", "export default function Page() {": "Page", "TIMEOUT = 30": "TIMEOUT",
		"mutate <- function(x) {": "mutate", "    public Task<int> Send(Request r)": "Send",
		"static int jv_len(jv j) {": "jv_len", "Status DB::Open(const Options& o) {": "Open",
		"  render(): Node {": "render", "  total: function (a) {": "total", "  defp walk(x) do": "walk",
		"": "", "    x = 1": "", "    const y = f(1)": "", "  if (ready) {": "", "  } else if (x) {": "",
		"describe('cart', () => {": "", "    return build(x)": "", "    type of the result": "",
		"# def old():": "", "\tgo func() {": "", "print(total)": "", "import (": "", "Call run() first.": "",
	} {
		if start, end := definedName([]byte(line)); line[start:end] != want {
			t.Errorf("%q defines %q, want %q", line, line[start:end], want)
		}
	}
}
