// Usage: node mcp_client.cjs CLIENT COMMAND... < calls.json
// Makes the calls through an official client, which checks each reply, and prints what it got. NODE_PATH has the clients.
const [kind, command, ...args] = process.argv.slice(2);

async function main() {
  const { Client } = require(kind === "sdk" ? "@modelcontextprotocol/sdk/client/index.js" : "@modelcontextprotocol/client");
  const { StdioClientTransport } = require(
    kind === "sdk" ? "@modelcontextprotocol/sdk/client/stdio.js" : "@modelcontextprotocol/client/stdio");
  const mode = { pinned: { pin: "2026-07-28" }, auto: "auto" }[kind];
  const client = new Client({ name: "test", version: "1" }, mode ? { versionNegotiation: { mode } } : {});
  const faults = [];
  client.onerror = (fault) => faults.push(String(fault));
  await client.connect(new StdioClientTransport({ command, args }));
  if (!mode) await client.ping();

  const { tools } = await client.listTools();
  const results = [];
  for (const call of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
    results.push(await client.callTool(call).catch((refusal) => ({ refused: refusal.code })));
  }
  const version = client.getNegotiatedProtocolVersion?.();
  console.log(JSON.stringify({ version, server: client.getServerVersion(), tools, results, faults }));
  await client.close();
}

main().catch((fault) => {
  console.error(fault);
  process.exit(1);
});
