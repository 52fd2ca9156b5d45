/** Someone else's text on one line: cut if long, and unable to reorder its neighbours. */
export const Name = ({ children }: { children: string }) => (
  <bdi className="name" title={children}>
    {children}
  </bdi>
);
