export const number = (n) => n.toLocaleString("en");
export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const megabytes = (bytes) => `${Math.round(bytes / 2 ** 20)} MB`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Never 100%, which would claim a certainty that no model has. */
export const percent = (share) => `${Math.min(Math.round(100 * share), 99)}%`;

const CONTROLS = {
  "--lang": "the Language menu",
  "--columns": "the field for the columns",
  "--grid": "the rows × columns",
};

/** The server's messages are the command line's, and name its options. */
export const inPageTerms = (message) =>
  message.replace(/--\w+/g, (option) => CONTROLS[option] ?? option);
