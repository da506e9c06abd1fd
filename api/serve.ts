#!/usr/bin/env node
// The npm package's command, which serves the built app.

import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import sirv from "sirv";

const USAGE = `Usage: pfalab [serve] [--port N] [--host NAME]

Serves PFA Lab, by default at http://localhost:5173/, which only this machine can reach.
For learn, score and the other subcommands, install the Rust crate: see docs/command-line.md.`;

function exitWithError(message: string): never {
  console.error(`error: ${message}`);
  process.exit(1);
}

function parseAddress(): { port: number; host: string } {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { port: { type: "string" }, host: { type: "string" }, help: { type: "boolean", short: "h" } },
    });
    if (values.help) {
      console.log(USAGE);
      process.exit(0);
    }
    if (!["", "serve"].includes(positionals.join(" ")))
      throw new Error(`unknown subcommand "${positionals.join(" ")}": expected "serve"`);
    const port = values.port ?? process.env.PORT ?? "5173";
    if (!/^\d+$/.test(port) || Number(port) > 65_535)
      throw new Error(`invalid port "${port}": expected an integer between 0 and 65535`);
    return { port: Number(port), host: values.host ?? "localhost" };
  } catch (error) {
    return exitWithError(`${(error as Error).message}\n\n${USAGE}`);
  }
}

const { port, host } = parseAddress();
const server = createServer(sirv(fileURLToPath(new URL("../dist", import.meta.url)), { etag: true }));
server.on("error", (error: NodeJS.ErrnoException): void =>
  exitWithError(
    error.code === "EADDRINUSE" ? `port ${port} is in use; choose another with --port` : error.message,
  ),
);
server.listen(port, host, (): void => {
  console.log(`PFA Lab is at http://${host}:${(server.address() as AddressInfo).port}/`);
});
