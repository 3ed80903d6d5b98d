// Lists the tools and makes the calls on standard input with an official client, which throws on a result that fails
// its output schema. Arguments: the client (v1, legacy or modern), then the server's command.
const [kind, command, ...args] = process.argv.slice(2);
const [{ Client }, { StdioClientTransport }] = (
  kind === "v1"
    ? ["@modelcontextprotocol/sdk/client/index.js", "@modelcontextprotocol/sdk/client/stdio.js"]
    : ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"]
).map((name) => require(name));

async function main() {
  const calls = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
  const options = kind === "modern" ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(new StdioClientTransport({ command, args, env: process.env }));
  const { tools } = await client.listTools();
  const results = [];
  for (const [name, given] of calls) results.push(await client.callTool({ name, arguments: given }));
  await client.close();
  console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), results }));
}

main();
