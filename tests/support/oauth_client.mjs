// Starts oidc-provider on loopback and prints its URL. Then it reads the URL of an MCP endpoint, and takes an official
// client from the 401 to a tool call. Arguments: the folder of the npm packages, and the client (v1 or v2).
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const [modules, kind] = process.argv.slice(2);
const require = createRequire(modules + "/");
const { default: Provider } = await import(require.resolve("oidc-provider"));
const { Client, StreamableHTTPClientTransport, UnauthorizedError } =
  kind === "v1"
    ? Object.assign({}, ...["index", "streamableHttp", "auth"].map((name) => require(`@modelcontextprotocol/sdk/client/${name}.js`)))
    : require("@modelcontextprotocol/client");

async function startProvider() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(url, {
    jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
    scopes: ["openid", "offline_access", "mcp"],
    features: {
      registration: { enabled: true },
      resourceIndicators: {
        useGrantedResource: () => true,
        getResourceServerInfo: (_, audience) => ({ scope: "mcp", audience, accessTokenFormat: "jwt" }),
      },
    },
  });
  server.on("request", provider.callback());
  return url;
}

// Does what a browser would, and stops before the redirect to the client.
async function signIn(start, callback) {
  const cookies = new Map();
  const forms = ["prompt=login&login=editor&password=x", "prompt=consent"];
  let url = start;
  while (!url.href.startsWith(callback)) {
    const body = url.pathname.startsWith("/interaction/") ? forms.shift() : undefined;
    const headers = { cookie: [...cookies.values()].join("; "), "content-type": "application/x-www-form-urlencoded" };
    const reply = await fetch(url, { method: body ? "POST" : "GET", body, headers, redirect: "manual" });
    for (const line of reply.headers.getSetCookie()) cookies.set(line.split("=")[0], line.split(";")[0]);
    if (!reply.headers.has("location")) throw new Error(await reply.text());
    url = new URL(reply.headers.get("location"), url);
  }
  return url.searchParams;
}

console.log("issuer", await startProvider());
const [endpoint] = await once(createInterface({ input: process.stdin }), "line");
const redirectUrl = "http://127.0.0.1/callback";
const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: "none", application_type: "native" },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  redirectToAuthorization: (url) => void (kept.authorization = url),
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(endpoint), { authProvider });
const newClient = () => new Client({ name: "test", version: "1" });

const refused = newTransport();
await newClient().connect(refused).catch((error) => {
  if (!(error instanceof UnauthorizedError)) throw error;
});
const granted = await signIn(kept.authorization, redirectUrl);
await refused.finishAuth(kind === "v1" ? granted.get("code") : granted);

const client = newClient();
await client.connect(newTransport());
await client.listTools();
const { structuredContent } = await client.callTool({ name: "list_projects", arguments: {} });
console.log("result", JSON.stringify({ asked: Object.fromEntries(kept.authorization.searchParams), structuredContent }));
process.exit(0);
