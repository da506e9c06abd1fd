/** The kind of a message or a notice, which determines its colour and icon. */
export type Tone = "info" | "success" | "warning" | "error";
