// Holds the contextbudget on the PATH to the official MCP clients and servers.
// Run it beside the packages of package.json; .ci/run does.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Transport2 } from "@modelcontextprotocol/client/stdio";

const cli = (...args) => execFileSync("contextbudget", args, { encoding: "utf8" });
mkdirSync("tree", { recursive: true });
writeFileSync("tree/a.txt", "some words\n");

const info = { name: "check", version: "1" };
for (const [name, client, Transport, revision] of [
  ["sdk 1", new Client1(info), Transport1],
  ["client 2, handshake", new Client2(info, { versionNegotiation: { mode: "legacy" } }), Transport2, "2025-11-25"],
  ["client 2, stateless", new Client2(info, { versionNegotiation: { mode: "auto" } }), Transport2, "2026-07-28"],
]) {
  client.onerror = (error) => assert.fail(error);
  await client.connect(new Transport({ command: "contextbudget", args: ["mcp", "tree"] }));
  assert.equal(client.getNegotiatedProtocolVersion?.(), revision);
  if (revision !== "2026-07-28") await client.ping();
  assert.deepEqual((await client.listTools()).tools.map((tool) => tool.name), ["budget_path", "find_context"]);
  const call = (args) => client.callTool({ name: "budget_path", arguments: args });
  assert.equal((await call({ path: "tree", budget: "5k" })).content[0].text + "\n", cli("budget", "tree", "--json", "--budget", "5k"));
  assert.equal((await call({ path: "tree", need: "words" })).content[0].text + "\n", cli("plan", "tree", "--json", "--need", "words"));
  assert.equal((await call({ path: "missing" })).isError, true);
  const find = (args) => client.callTool({ name: "find_context", arguments: args });
  assert.equal((await find({ need: "words" })).content[0].text + "\n", cli("plan", realpathSync("tree"), "--need", "words", "--budget", "4k", "--emit", "text"));
  assert.equal((await find({ path: ".." })).isError, true);
  await assert.rejects(client.callTool({ name: "other", arguments: {} }), { code: -32602 });
  await client.close();
  console.log("ok", name);
}

const server = (name, ...args) => ({ command: `${process.cwd()}/node_modules/.bin/mcp-server-${name}`, args });
writeFileSync("servers.json", JSON.stringify({ mcpServers: { filesystem: server("filesystem", "."), memory: server("memory") } }));
const { session } = JSON.parse(cli("session", "tree", "--mcp-config", "servers.json", "--connect", "all", "--json"));
assert.deepEqual(session.servers.map((s) => [s.name, s.tools, s.chars]), [["filesystem", 14, 7972], ["memory", 9, 4150]]);
console.log("ok reference servers");
