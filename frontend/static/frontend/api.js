// Shows the API's description. "Try it out" acts on the reader's session, or on a token given.

const holder = document.getElementById("description");

SwaggerUIBundle({
  domNode: holder,
  url: holder.dataset.schema,
  filter: true,
  defaultModelsExpandDepth: 0,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = holder.dataset.csrf;
    return request;
  },
});
