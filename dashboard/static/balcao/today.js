// A button reloads the page. Come back to the same place in it, as the next call on the list is there.
document.addEventListener("submit", () => (sessionStorage.todayScroll = scrollY));
if (sessionStorage.todayScroll) scrollTo(0, Number(sessionStorage.todayScroll));
delete sessionStorage.todayScroll;
