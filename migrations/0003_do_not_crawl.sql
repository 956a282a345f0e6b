-- The record of what the domains' gates hold.
CREATE TABLE listings (
  -- The registrable domain.
  domain TEXT NOT NULL,
  -- A host when listed, a scope when spared.
  name TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('listed', 'spared')),
  PRIMARY KEY (domain, name, state)
) STRICT, WITHOUT ROWID;
