import { createRoot } from "react-dom/client";
import { takeTokenFromAddress } from "./api/token";
import { App } from "./App";
import "./styles.css";

takeTokenFromAddress();
// An address pasted into a tab that is already open changes only the fragment.
addEventListener("hashchange", takeTokenFromAddress);

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
