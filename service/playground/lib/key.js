// The caller's API key, and the dialog that asks for it.

const STORED_AS = "deepen-key";
const dialog = document.querySelector("#key-dialog");
const input = document.querySelector("#key-input");
let asking;

export function apiKey() {
  return sessionStorage.getItem(STORED_AS) || null;
}

/** Resolves to whether a key was given. Calls that are refused together share one dialog. */
export function askForKey(reason) {
  asking ??= new Promise((resolve) => {
    document.querySelector("#key-reason").textContent = reason;
    input.value = apiKey() ?? "";
    dialog.returnValue = "";
    dialog.onclose = () => {
      const given = dialog.returnValue === "save";
      if (given) sessionStorage.setItem(STORED_AS, input.value.trim());
      asking = undefined;
      resolve(given);
    };
    dialog.showModal();
  });
  return asking;
}
