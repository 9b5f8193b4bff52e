// Prints a page that the server made, from a frame that allows its styles and none of its scripts.

export async function print(page) {
  const html = await page.text();
  document.getElementById("printing")?.remove();
  const frame = document.createElement("iframe");
  Object.assign(frame, { id: "printing", title: "What is printed", src: "/static/print.html" });
  await new Promise((resolve) => {
    frame.onload = resolve;
    document.body.append(frame);
  });
  const { contentWindow: inside, contentDocument: sheet } = frame;
  const made = new inside.DOMParser().parseFromString(html, "text/html");
  sheet.documentElement.replaceWith(made.documentElement);
  await Promise.allSettled([...sheet.images].map((picture) => picture.decode()));
  inside.print();
}
