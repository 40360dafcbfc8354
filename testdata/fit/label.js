// Reads one JSON string a line, and prints for each the byte length of every
// o200k_base token in it, and the time that encoding took. Special
// tokens are read as plain text.
const encoding = require("tiktoken").get_encoding("o200k_base");
const lengths = new Map();

function lengthOf(token) {
  if (!lengths.has(token)) {
    lengths.set(token, encoding.decode_single_token_bytes(token).length);
  }
  return lengths.get(token);
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const text = JSON.parse(line);
  const start = process.hrtime.bigint();
  const tokens = encoding.encode_ordinary(text);
  const nanoseconds = Number(process.hrtime.bigint() - start);
  console.log(JSON.stringify({ lengths: Array.from(tokens, lengthOf), nanoseconds }));
});
