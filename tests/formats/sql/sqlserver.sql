USE [Depot]
GO
/****** Object:  Schema [stock] ******/
CREATE SCHEMA [stock]
GO
CREATE TYPE [dbo].[Code] FROM [nvarchar](12) NOT NULL
GO
SET ANSI_NULLS ON
GO
CREATE TABLE [stock].[Bin](
	[No] [int] IDENTITY(1,1) NOT NULL,
	[Label] [dbo].[Code],
	[No]]te] [nvarchar](max) NULL,
	[Load] [decimal](7, 2) NOT NULL,
	[Double]  AS ([Load]*(2)) PERSISTED,
	[Level] [tinyint] NULL,
	[Version] [timestamp] NOT NULL,
	[Seen] [datetime2](3) NOT NULL,
 CONSTRAINT [PK_Bin] PRIMARY KEY CLUSTERED
(
	[No] ASC
)WITH (PAD_INDEX = OFF, ALLOW_ROW_LOCKS = ON) ON [PRIMARY]
) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
GO
IF NOT EXISTS (SELECT * FROM sys.objects WHERE object_id = OBJECT_ID(N'[dbo].[Part]') AND type in (N'U'))
BEGIN
CREATE TABLE [dbo].[Part](
	[Id] [uniqueidentifier] ROWGUIDCOL NOT NULL CONSTRAINT [DF_Part_Id] DEFAULT (newid()) PRIMARY KEY,
	[BinNo] [int] NULL,
	[Grade] [char](1) NOT NULL,
	[Sold] [bit] NOT NULL
)
END
GO
CREATE UNIQUE NONCLUSTERED INDEX [UX_Bin_Label] ON [stock].[Bin]
(
	[Label] ASC
)
GO
ALTER TABLE [stock].[Bin] ADD  CONSTRAINT [DF_Bin_Seen]  DEFAULT (sysutcdatetime()) FOR [Seen]
GO
ALTER TABLE [dbo].[Part] ADD  DEFAULT ((0)) FOR [Sold]
GO
ALTER TABLE [dbo].[Part]  WITH CHECK ADD  CONSTRAINT [FK_Part_Bin] FOREIGN KEY([BinNo])
REFERENCES [stock].[Bin] ([No])
ON DELETE SET NULL
GO
ALTER TABLE [dbo].[Part] CHECK CONSTRAINT [FK_Part_Bin]
GO
ALTER TABLE [dbo].[Part]  WITH CHECK ADD  CONSTRAINT [CK_Grade] CHECK  (([Grade]='B' OR [Grade]='A'))
GO
ALTER TABLE [stock].[Bin]  WITH CHECK ADD CHECK  (([Load]>=(0) AND [Load]<=(900)))
GO
CREATE PROCEDURE [dbo].[Count] AS
CREATE TABLE #not_a_table (x int)
SELECT 1
GO
EXEC sys.sp_addextendedproperty @name=N'MS_Description', @value=N'Größe, in kg' , @level0type=N'SCHEMA',@level0name=N'stock', @level1type=N'TABLE',@level1name=N'Bin', @level2type=N'COLUMN',@level2name=N'Load'
GO
