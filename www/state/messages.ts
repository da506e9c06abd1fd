// The status messages that are displayed above the tabs.

import { signal } from "@preact/signals";
import { getErrorMessage } from "../engine";
import type { Tone } from "../lib/tone";

export interface Message {
  /** A message replaces the previous message with the same topic. */
  topic: string;
  tone: Tone;
  text: string;
  action?: { label: string; onClick: () => void };
}

export const messages = signal<readonly Message[]>([]);

export function dismissMessage(topic: string): void {
  const otherMessages = messages.peek().filter((message: Message): boolean => message.topic !== topic);
  if (otherMessages.length < messages.peek().length) messages.value = otherMessages;
}

export function showMessage(message: Message): void {
  dismissMessage(message.topic);
  messages.value = [...messages.peek(), message];
}

/** Shows `error` as a message. Use it for an action that has no error display of its own. */
export function showError(error: unknown): void {
  showMessage({ topic: "action", tone: "error", text: getErrorMessage(error) });
}
