// Reports a failed download. It uses only the DOM, because the app may not have started.

/** Shows `text` with a button. Resolves when the user presses it, or when the connection returns. */
export function showLoadFailure(text: string): Promise<void> {
  const notice = document.body.appendChild(document.createElement("div"));
  notice.className = "notice tone-error load-failure";
  notice.role = "alert";
  const button = Object.assign(document.createElement("button"), {
    className: "button small",
    textContent: "Try again",
  });
  notice.append(`${text} Check the connection.`, button);
  return new Promise((resolve: () => void): void => {
    const requestRetry = (): void => {
      removeEventListener("online", requestRetry);
      notice.remove();
      resolve();
    };
    button.addEventListener("click", requestRetry);
    addEventListener("online", requestRetry);
  });
}
