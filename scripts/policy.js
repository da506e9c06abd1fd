// A Vite plugin that adds a content security policy to the built page, as a meta tag, so that it needs no HTTP headers.

import { createHash } from "node:crypto";

export function hashInlineCode(code) {
  return `'sha256-${createHash("sha256").update(code).digest("base64")}'`;
}

function hashInlineBlocks(html, tag) {
  const blocks = html.matchAll(new RegExp(`<${tag}[^>]*>([\\s\\S]*?)</${tag}>`, "g"));
  const inlineCode = [...blocks].map(([, code]) => code).filter(Boolean);
  return inlineCode.map(hashInlineCode);
}

/** Workers are started from blob URLs, so they inherit the page's policy. Only the service worker is a file. */
function buildPolicy(html, isOffline) {
  const selfSources = isOffline ? [] : ["'self'"];
  const markup = html.replace(/<script[\s\S]*?<\/script>/g, "");
  const directives = {
    "default-src": ["'none'"],
    "script-src": [...selfSources, "'wasm-unsafe-eval'", ...hashInlineBlocks(html, "script")],
    "style-src": [...selfSources, ...hashInlineBlocks(markup, "style")],
    "connect-src": isOffline ? ["data:"] : selfSources,
    "font-src": isOffline ? ["data:"] : selfSources,
    "img-src": ["data:", "blob:"],
    "worker-src": [...selfSources, "blob:"],
    "base-uri": ["'none'"],
    "form-action": ["'none'"],
  };
  return Object.entries(directives)
    .map(([name, sources]) => [name, ...sources].join(" "))
    .join("; ");
}

export function contentSecurityPolicy(isOffline) {
  return {
    name: "content-security-policy",
    enforce: "post",
    generateBundle: {
      order: "post",
      handler(_options, bundle) {
        const page = Object.values(bundle).find(({ fileName }) => fileName.endsWith(".html"));
        // Browsers hash a script after normalising its line endings.
        const html = page.source.replaceAll("\r\n", "\n");
        const tag = `<meta http-equiv="Content-Security-Policy" content="${buildPolicy(html, isOffline)}" />`;
        page.source = html.replace(/<meta charset[^>]*>/, (charset) => `${charset}\n    ${tag}`);
      },
    },
  };
}
